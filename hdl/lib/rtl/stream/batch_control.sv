// Runs up to `Batch` blocks together. It gathers inputs until the batch is full, or until none has come
// for `Patience` cycles; starts them once the last batch's results have left; then offers the results in
// order, while it gathers again. A batch of one starts in the cycle in which its input is taken.
//
// Latency: `start_o` comes with the input that fills the batch, unless results are waiting. `y_valid_o` rises 1
// cycle after `finish_i`.
// Back-pressure: `x_ready_o` is low while a batch is full or running. Each result waits for `y_ready_i`, and the
// next start waits for them all.
module batch_control #(
    parameter  int Batch     = 1,
    parameter  int Patience  = 1,                           // in cycles; unused if `Batch` is 1
    localparam int IndexBits = math_pkg::index_bits(Batch)
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 x_valid_i,  // an input is offered; its data goes straight to the datapath
    output logic                 x_ready_o,
    output logic [    Batch-1:0] load_o,     // these places are free, and should copy the input
    output logic                 start_o,    // a pulse
    input  logic                 finish_i,   // a pulse, once for each start: the results are there from the next cycle
    output logic                 y_valid_o,
    input  logic                 y_ready_i,
    output logic [IndexBits-1:0] y_index_o   // the place whose result is offered
);

  localparam int IdleBits = $clog2(Patience + 1);

  logic [Batch-1:0] filled_d, filled_q, pending_q;  // both fill from bit 0
  logic [IdleBits-1:0] idle_q;
  logic running_d, running_q, taken, tired;

  assign taken = x_valid_i && x_ready_o;
  assign tired = Batch > 1 && filled_q[0] && !x_valid_i && idle_q == IdleBits'(Patience);
  assign y_valid_o = pending_q[0];

  always_comb begin
    filled_d  = taken ? Batch'({filled_q, 1'b1}) : filled_q;
    start_o   = !running_q && !y_valid_o && (filled_d[Batch-1] || tired);
    running_d = running_q || start_o;
    if (finish_i || rst_i) begin
      filled_d  = '0;
      running_d = 1'b0;
    end
  end

  always_ff @(posedge clk_i) begin
    filled_q <= filled_d;
    running_q <= running_d;
    x_ready_o <= !running_d && !filled_d[Batch-1];
    load_o <= running_d ? '0 : ~filled_d;
    if (taken) idle_q <= '0;
    else if (idle_q != IdleBits'(Patience)) idle_q <= idle_q + 1'b1;

    if (finish_i) begin
      pending_q <= filled_q;
      y_index_o <= '0;
    end else if (y_valid_o && y_ready_i) begin
      pending_q <= pending_q >> 1;
      y_index_o <= Batch == 1 ? '0 : y_index_o + 1'b1;
    end
    if (rst_i) pending_q <= '0;
  end

`ifndef SYNTHESIS
  if (Batch < 1) begin : gen_bad_batch
    $error("Batch must be at least 1, not %0d.", Batch);
  end
  if (Patience < 1) begin : gen_bad_patience
    $error("Patience must be at least 1, not %0d.", Patience);
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i && finish_i) begin
      assert (running_q || start_o)
      else $error("finish_i came with no batch running. Pulse it once after each start_o.");
    end
  end
`endif

endmodule
